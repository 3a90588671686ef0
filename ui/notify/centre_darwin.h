#pragma once
#include <stdbool.h>

// What centrePermission gives.
enum { centreUnanswered, centreUndecided, centreAllowed, centreSwitchedOff, centreRefused };

bool centreOpen(void);
int centrePermission(void);
bool centreShow(const char *name, const char *title, const char *body, const char *buttons);
bool centreShowing(const char *name);
void centreWithdraw(const char *name);
