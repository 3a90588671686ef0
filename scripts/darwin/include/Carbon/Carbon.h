// What GLFW names of Carbon, and of Core Graphics, which that includes.
#pragma once
#include <IOKit/IOKitLib.h>

#ifdef __OBJC__
#import <Foundation/Foundation.h>
typedef NSPoint CGPoint;
typedef NSSize CGSize;
typedef NSRect CGRect;
#else
typedef struct { double x, y; } CGPoint;
#endif
#define CGPointMake NSMakePoint
#define CGRectMake NSMakeRect

typedef int32_t CGError;
typedef uint32_t CGDirectDisplayID, CGDisplayFadeReservationToken;
typedef float CGGammaValue;
typedef struct CGDisplayMode *CGDisplayModeRef;
typedef struct __CGEventSource *CGEventSourceRef;
typedef struct __TISInputSource *TISInputSourceRef;
typedef unsigned long UniCharCount;
enum { kCGErrorSuccess, kCGNullDirectDisplay, kCGDisplayFadeReservationInvalidToken, kCGEventSourceStateHIDSystemState };
enum { kCGDisplayBlendNormal, kCGDisplayBlendSolidColor };
enum { kUCKeyActionDisplay, kUCKeyTranslateNoDeadKeysBit };

CGError CGAcquireDisplayFadeReservation(float, CGDisplayFadeReservationToken *);
CGError CGAssociateMouseAndMouseCursorPosition(boolean_t);
CFArrayRef CGDisplayCopyAllDisplayModes(CGDirectDisplayID, CFDictionaryRef);
CGDisplayModeRef CGDisplayCopyDisplayMode(CGDirectDisplayID);
CGError CGDisplayFade(CGDisplayFadeReservationToken, float, float, float, float, float, float, boolean_t);
uint32_t CGDisplayGammaTableCapacity(CGDirectDisplayID);
boolean_t CGDisplayIsAsleep(CGDirectDisplayID);
size_t CGDisplayModeGetHeight(CGDisplayModeRef);
uint32_t CGDisplayModeGetIOFlags(CGDisplayModeRef);
double CGDisplayModeGetRefreshRate(CGDisplayModeRef);
size_t CGDisplayModeGetWidth(CGDisplayModeRef);
void CGDisplayModeRelease(CGDisplayModeRef);
uint32_t CGDisplayModelNumber(CGDirectDisplayID);
CGError CGDisplayMoveCursorToPoint(CGDirectDisplayID, CGPoint);
CGError CGDisplaySetDisplayMode(CGDirectDisplayID, CGDisplayModeRef, CFDictionaryRef);
uint32_t CGDisplayUnitNumber(CGDirectDisplayID);
uint32_t CGDisplayVendorNumber(CGDirectDisplayID);
CGEventSourceRef CGEventSourceCreate(int32_t);
void CGEventSourceSetLocalEventsSuppressionInterval(CGEventSourceRef, double);
CGError CGGetDisplayTransferByTable(CGDirectDisplayID, uint32_t, CGGammaValue *, CGGammaValue *, CGGammaValue *, uint32_t *);
CGError CGGetOnlineDisplayList(uint32_t, CGDirectDisplayID *, uint32_t *);
CGDirectDisplayID CGMainDisplayID(void);
CGDirectDisplayID CGOpenGLDisplayMaskToDisplayID(uint32_t);
CGError CGReleaseDisplayFadeReservation(CGDisplayFadeReservationToken);
CGError CGSetDisplayTransferByTable(CGDirectDisplayID, uint32_t, const CGGammaValue *, const CGGammaValue *, const CGGammaValue *);
CGError CGWarpMouseCursorPosition(CGPoint);
OSStatus UCKeyTranslate(const void *, UInt16, UInt16, UInt32, UInt32, UInt32, UInt32 *, UniCharCount, UniCharCount *, UniChar *);
#ifdef __OBJC__
CGRect CGDisplayBounds(CGDirectDisplayID);
CGSize CGDisplayScreenSize(CGDirectDisplayID);
#endif
