self: Spencer
target_nouns: [passenger, traveller, officer]
targets: [Captain Moreau, Yuki, Agent Brooks, Cart 9]
areas: [Terminal 1, Terminal 2, Gate B12, Gate B14, Gate C3, baggage claim, duty free, security checkpoint, food court,
  passport control, business lounge, check-in hall, arrivals, departures]
objects: [escalator, information desk, ATM, Carousel 4, Carousel 5, Starbucks, departure board, moving walkway, taxi rank]
