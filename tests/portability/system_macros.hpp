// System headers that define everyday words as macros: None, Below, Status, Bool, Complex, B0, I and many more.
// The tests put this before the library's headers, which therefore cannot use any of those words as a name.
#pragma once

#include <X11/X.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <complex.h>
#include <sys/ioctl.h>
#include <termios.h>
