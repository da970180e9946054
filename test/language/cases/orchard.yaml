self: Scout
target_nouns: [picker, worker, deer]
targets: [Hank, Mei Lin, Tractor 2, Biscuit]
areas: [north orchard, south orchard, packing shed, cold store, farmhouse, row 11, row 12, driveway, greenhouse]
objects: [water tank, beehives, pickup truck, main gate, compost heap, well, windmill, apple crates, old oak, irrigation pump]
