-- Makes a project with Orbvox on a mono track, plays a lane, and saves.
local common = dofile("common.lua")

local _, plugin = common.new_project()
ARDOUR.LuaAPI.set_processor_param(plugin, common.index_of(plugin, "Gain"), -4.5)
common.automate(plugin, "Sensitivity", { { 0, 0.1 }, { 1, 0.9 } })
common.play_until(1.5)
print(("played sensitivity=%.2f gain=%.2f"):format(common.value(plugin, "Sensitivity"), common.value(plugin, "Gain")))
local inputs, audio = plugin:to_insert():input_map(0), ARDOUR.DataType("audio")
print(("fed left=%d right=%d"):format(inputs:get(audio, 0), inputs:get(audio, 1)))
Session:save_state("", false, false, false, false, false)
close_session()
