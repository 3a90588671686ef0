// GNUstep's Foundation, and what it lacks.
#pragma once
#include <CoreFoundation/CoreFoundation.h>
#include_next <Foundation/Foundation.h>

typedef FourCharCode AEEventClass, AEEventID;
enum { kCoreEventClass = 'aevt', kAEQuitApplication = 'quit', kAEReopenApplication = 'rapp' };

@interface NSAppleEventManager (Apple)
+ (NSAppleEventManager *)sharedAppleEventManager;
- (void)setEventHandler:(id)handler andSelector:(SEL)selector forEventClass:(AEEventClass)eventClass andEventID:(AEEventID)eventID;
@end
