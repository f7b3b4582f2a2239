std = "lua53"
read_globals = {
  "ARDOUR", "AudioEngine", "Evoral", "Session", "Temporal",
  "close_session", "create_session", "load_session",
}
