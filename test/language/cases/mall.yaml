self: Sentry
target_nouns: [shopper, guard, shoplifter]
targets: [Officer Park, Lena, Raj]
areas: [food court, atrium, shoe store, toy store, pharmacy, cinema, level 2, level 3, loading dock, restrooms, security office]
objects: [escalator, elevator, information desk, ATM, fountain, photo booth, north entrance, south entrance, bench, Christmas tree]
