#import <Foundation/Foundation.h>
#import <objc/runtime.h>
#include "_cgo_export.h"

static BOOL handleReopen(id delegate, SEL command, id app, BOOL hasWindows) {
  reopened();
  return NO;
}

// The Finder starts no second copy of an app. It tells the first one's delegate, which is systray's.
void hearReopen(void) {
  class_addMethod(objc_getClass("SystrayAppDelegate"), sel_registerName("applicationShouldHandleReopen:hasVisibleWindows:"),
                  (IMP)handleReopen, "c@:@c");
}
