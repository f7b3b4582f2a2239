-- Opens the project that automate.lua saved, and plays its lane again.
local common = dofile("common.lua")

common.start_engine()
load_session(common.project, "project")
local plugin = Session:route_by_name("Voice"):nth_plugin(0)
print(("reopened points=%d gain=%.2f"):format(common.lane(plugin, "Sensitivity"):size(), common.value(plugin, "Gain")))
common.play_until(1.5)
print(("replayed sensitivity=%.2f"):format(common.value(plugin, "Sensitivity")))
close_session()
