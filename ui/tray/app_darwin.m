#import <Cocoa/Cocoa.h>
#include "_cgo_export.h"

// PitwallApp answers the Apple events that systray's delegate leaves to AppKit.
@interface PitwallApp : NSObject
@end

@implementation PitwallApp

// AppKit has installed its own handlers by now, so these replace them.
- (void)willFinishLaunching:(NSNotification *)notification {
  NSAppleEventManager *events = [NSAppleEventManager sharedAppleEventManager];
  [events setEventHandler:self andSelector:@selector(reopen:reply:) forEventClass:kCoreEventClass andEventID:kAEReopenApplication];
  [events setEventHandler:self andSelector:@selector(quit:reply:) forEventClass:kCoreEventClass andEventID:kAEQuitApplication];
}

// The Finder starts no second copy of an app. It tells the first.
- (void)reopen:(NSAppleEventDescriptor *)event reply:(NSAppleEventDescriptor *)reply {
  reopened();
}

// A logout and Activity Monitor send this. AppKit would call exit, and no deferred Go code would run.
- (void)quit:(NSAppleEventDescriptor *)event reply:(NSAppleEventDescriptor *)reply {
  askedToQuit();
}

@end

// Nothing else keeps these.
static PitwallApp *app;
static id activity;

void prepareApp(void) {
  @autoreleasepool {
    app = [PitwallApp new];
    [[NSNotificationCenter defaultCenter] addObserver:app
                                             selector:@selector(willFinishLaunching:)
                                                 name:NSApplicationWillFinishLaunchingNotification
                                               object:nil];
    // App Nap would delay the timers of an app with no window, and an alert about a cache is due to the second.
    activity = [[NSProcessInfo processInfo] beginActivityWithOptions:NSActivityUserInitiatedAllowingIdleSystemSleep
                                                              reason:@"Watching sessions"];
  }
}
