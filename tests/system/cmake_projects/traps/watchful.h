#ifndef W_HIDES
enum { hidden };
#endif
