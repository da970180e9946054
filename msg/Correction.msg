# "That was wrong; I meant this."
string speaker
string statement_id  # Empty: the statements of this speaker's last utterance.
string meant  # Empty: only withdraw.
