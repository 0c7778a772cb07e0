#include <stdio.h>
#define DEFINED_MACRO 1
int declared_only(void);
enum { an_enumerator };
