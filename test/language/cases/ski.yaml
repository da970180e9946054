self: Yeti
target_nouns: [skier, snowboarder, patroller]
targets: [Hans, Chloé, Snowcat, Instructor Pia]
areas: [nursery slope, black run, red run, terrain park, lodge, rental shop, half pipe, Eagle Ridge, ice rink, first aid post]
objects: [chairlift, gondola, snow cannon, ticket office, trail map, safety net, pine tree, pylon 4, pylon 7]
