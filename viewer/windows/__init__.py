"""What keys and the mouse do in a window, for somebody who watches and for somebody who plays."""
