"""Word, PowerPoint, Excel and OpenDocument. Libraries read them, once their markup is mended."""
