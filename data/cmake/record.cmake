# Included by a test project of CMake's, whose build commands are then written down instead of being run.
foreach(rule RULE_LAUNCH_COMPILE RULE_LAUNCH_LINK)
  get_property(launcher GLOBAL PROPERTY ${rule})
  set_property(GLOBAL PROPERTY ${rule} "${_buildprobe_recorder} ${launcher}")
endforeach()
