self: Relay
target_nouns: [guest, waiter, maid]
targets: [Mrs Albright, Chef Renard, Omar, Kit]
areas: [lobby, ballroom, spa, rooftop bar, breakfast room, linen store, Suite 401, Suite 402, conference room, swimming pool, kitchen]
objects: [front desk, luggage trolley, revolving door, grand piano, ice machine, service lift, guest lift, armchair, buffet, aquarium]
