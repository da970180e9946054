self: Tally
target_nouns: [customer, shopper, assistant, toddler]
targets: [Gus, Helen, Security Bob]
areas: [bakery, deli, produce section, frozen foods, aisle 3, aisle 9, stockroom, wine cellar, car park, pharmacy]
objects: [self checkout, checkout 1, checkout 2, trolley bay, cheese counter, fish counter, flower stand, exit, freezer, magazine rack]
