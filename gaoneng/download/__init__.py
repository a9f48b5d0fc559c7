"""Videos and their comments from bilibili, YouTube and niconico, through yt-dlp."""
