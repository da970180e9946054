self: Medi
target_nouns: [patient, nurse, visitor]
targets: [Dr Shah, Nurse Kelly, Mrs Olsen, Tariq]
areas: [waiting room, exam room 1, exam room 2, ward A, ward B, x-ray, pharmacy, staff lounge, main corridor, ambulance bay, chapel]
objects: [reception desk, nurses' station, wheelchair, crash cart, water cooler, elevator, bed 4, bed 5, hand sanitizer, notice board, gurney]
