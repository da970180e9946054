self: Cobalt
target_nouns: [employee, intruder, cleaner]
targets: [Charlie, Mrs Wu, Deepak, Anne-Marie]
areas: [open plan, boardroom, server room, kitchenette, mail room, reception, IT department, Pod 3, Pod 8, terrace, stairwell]
objects: [photocopier, coffee machine, whiteboard, filing cabinet, ping pong table, standing desk, fire extinguisher, ficus, sofa, turnstile]
