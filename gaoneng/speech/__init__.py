"""What is said in a video: subtitles, pauses, transcription, and lining comments up with it."""
