self: Pilot One
target_nouns: [boat, vessel, docker]
targets: [Sea Star, Mary Rose, Gus, Tug 4]
areas: [inner harbour, outer harbour, dry dock, container yard, fish market, marina, channel, customs shed, berth 2, berth 3]
objects: [lighthouse, red buoy, green buoy, gantry crane, fuel pump, breakwater, swing bridge, harbour office, slipway, old wreck]
