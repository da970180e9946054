self: Ranger
target_nouns: [keeper, visitor, animal]
targets: [Koko, Jumbo, Nadia, Vet Singh]
areas: [reptile house, penguin pool, elephant enclosure, lion enclosure, aviary, picnic area, petting zoo, Monkey Island, quarantine]
objects: [ticket booth, ice cream stand, carousel, map board, rope bridge, baobab, waterhole, feeding platform, turnstiles]
