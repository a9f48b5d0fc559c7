"""The story in a page, from a screenplay or subtitles."""
