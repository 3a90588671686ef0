// GNUstep's AppKit, and what it lacks of what systray, GLFW, Fyne and the folder chooser name.
#pragma once
#include <Carbon/Carbon.h>
#include_next <AppKit/AppKit.h>

// GNUstep has these under the names that they had before macOS 10.12.
#define NSBitmapFormatAlphaNonpremultiplied NSAlphaNonpremultipliedBitmapFormat
#define NSEventMaskAny NSAnyEventMask
#define NSEventMaskKeyUp NSKeyUpMask
#define NSEventModifierFlagCapsLock NSAlphaShiftKeyMask
#define NSEventModifierFlagCommand NSCommandKeyMask
#define NSEventModifierFlagControl NSControlKeyMask
#define NSEventModifierFlagDeviceIndependentFlagsMask NSDeviceIndependentModifierFlagsMask
#define NSEventModifierFlagOption NSAlternateKeyMask
#define NSEventModifierFlagShift NSShiftKeyMask
#define NSEventTypeApplicationDefined NSApplicationDefined
#define NSEventTypeLeftMouseDown NSLeftMouseDown
#define NSEventTypeRightMouseDown NSRightMouseDown
#define NSOpenGLContextParameterSurfaceOpacity NSOpenGLCPSurfaceOpacity
#define NSOpenGLContextParameterSwapInterval NSOpenGLCPSwapInterval
#define NSPasteboardTypeURL NSURLPboardType

#define NSPointFromCGPoint(point) (point)
#define NSPointToCGPoint(point) (point)

enum { NSOpenGLPFAOpenGLProfile, NSOpenGLProfileVersion3_2Core, NSOpenGLProfileVersion4_1Core, kCGLPFASupportsAutomaticGraphicsSwitching };
enum { NSWindowOcclusionStateVisible = 1 << 1, NSWindowTabbingModeDisallowed };
typedef enum : NSUInteger { NSStatusItemBehaviorRemovalAllowed = 1 << 1 } NSStatusItemBehavior;
extern NSString *const NSPasteboardURLReadingFileURLsOnlyKey;

@protocol NSApplicationDelegate <NSObject>
@end

@interface NSEvent (Apple)
+ (id)addLocalMonitorForEventsMatchingMask:(NSEventMask)mask handler:(NSEvent * (^)(NSEvent *event))block;
@property(readonly) CGFloat scrollingDeltaX, scrollingDeltaY;
@end

@interface NSImage (Apple)
@property(getter=isTemplate) BOOL template;
@end

@interface NSMenu (Apple)
- (void)removeAllItems;
@end

@interface NSMenuItem (Apple)
@property(getter=isHidden) BOOL hidden;
@end

@interface NSScreen (Apple)
- (NSRect)convertRectToBacking:(NSRect)rect;
@end

@interface NSStatusItem (Apple)
@property(assign) NSStatusItemBehavior behavior;
@property(readonly, strong) NSStatusBarButton *button;
@property(assign, getter=isVisible) BOOL visible;
@end

@interface NSWindow (Apple)
@property(readonly) NSUInteger occlusionState;
@end
