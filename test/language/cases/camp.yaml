self: Mule
target_nouns: [hiker, camper, bear]
targets: [Ranger Diaz, Tom, Yuki]
areas: [meadow, pine forest, north trail, south trail, car park, campsite, lake, visitor center]
objects: [footbridge, fire pit, blue tent, green tent, watchtower, big rock, canoe, picnic table, signpost, waterfall]
