"""What is kept on disk: the state folder, episode files and bags."""
