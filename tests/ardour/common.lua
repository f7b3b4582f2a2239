-- What the Ardour scripts share.
local common = {}

---@type string
common.project = os.getenv("HOME") .. "/project"

function common.start_engine()
  AudioEngine:set_backend("None (Dummy)", "", "")
end

---@param plugin userdata
---@param name string
---@return integer
function common.index_of(plugin, name)
  local inner = plugin:to_insert():plugin(0)
  local index = 0
  for port = 0, inner:parameter_count() - 1 do
    if inner:parameter_is_control(port) then
      if inner:parameter_label(port) == name then
        return index
      end
      index = index + 1
    end
  end
  error("no parameter is called " .. name)
end

---@param plugin userdata
---@param name string
---@return number
function common.value(plugin, name)
  return (ARDOUR.LuaAPI.get_processor_param(plugin, common.index_of(plugin, name)))
end

---@param plugin userdata
---@param name string
---@return userdata
function common.lane(plugin, name)
  return (ARDOUR.LuaAPI.plugin_automation(plugin, common.index_of(plugin, name)))
end

---@param plugin userdata
---@param name string
---@param points number[][] seconds and a value for each point
function common.automate(plugin, name, points)
  local lane = common.lane(plugin, name)
  for _, point in ipairs(points) do
    local samples = math.floor(point[1] * Session:nominal_sample_rate())
    lane:add(Temporal.timepos_t(samples), point[2], false, false)
  end
  local parameter = Evoral.Parameter(ARDOUR.AutomationType.PluginAutomation, 0, common.index_of(plugin, name))
  plugin:to_automatable():automation_control(parameter, false):set_automation_state(ARDOUR.AutoState.Play)
end

---@param seconds number
function common.play_until(seconds)
  Session:request_roll(ARDOUR.TransportRequestSource.TRS_UI)
  for _ = 1, 600 do
    if Session:transport_sample() > seconds * Session:nominal_sample_rate() then
      return
    end
    ARDOUR.LuaAPI.usleep(50000)
  end
  error("the transport did not run")
end

---@return userdata track
---@return userdata plugin
function common.new_project()
  common.start_engine()
  create_session(common.project, "project", 48000)
  local track = Session:new_audio_track(
    1, 1, nil, 1, "Voice", ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal, true
  ):front()
  local plugin = ARDOUR.LuaAPI.new_plugin(Session, "Orbvox", ARDOUR.PluginType.VST3, "")
  assert(not plugin:isnil(), "Ardour did not find Orbvox")
  track:add_processor_by_index(plugin, 0, nil, true)
  return track, plugin
end

return common
