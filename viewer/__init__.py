"""Windows, pictures, video and charts."""
