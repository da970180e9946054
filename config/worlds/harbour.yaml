# A small port, with a patrol boat that keeps track of other craft.
self: Sentinel
target_nouns: [boat, vessel, ship, swimmer]
targets: [Sea Breeze, Kittiwake, Tug 4, Northern Star]
areas:
  - marina
  - dry dock
  - container terminal
  - ferry terminal
  - shipping channel
  - outer basin
  - berth 3
  - berth 7
  - St Anne's Bay
objects:
  - lighthouse
  - breakwater
  - red buoy
  - green buoy
  - fuel pontoon
  - Customs House
  - Harbour Master's Office
  - gantry crane
  - slipway
  - Victoria Pier
relations:
  - {name: upstream_of, aliases: [upriver from, upstream from]}
synonyms:
  abeam of: next to
