// What go-m1cpu and GLFW name of Core Foundation. In all these headers, a constant's value may not be Apple's.
#pragma once
#include <AvailabilityMacros.h>
#include <MacTypes.h>
#include <assert.h>
#include <dispatch/dispatch.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef const void *CFTypeRef;
typedef long CFIndex;
typedef unsigned long CFTypeID;
typedef const struct __CFAllocator *CFAllocatorRef;
typedef const struct __CFArray *CFArrayRef;
typedef struct __CFArray *CFMutableArrayRef;
typedef struct __CFBundle *CFBundleRef;
typedef const struct __CFData *CFDataRef;
typedef const struct __CFDictionary *CFDictionaryRef;
typedef struct __CFDictionary *CFMutableDictionaryRef;
typedef const struct __CFNumber *CFNumberRef;
typedef struct __CFRunLoop *CFRunLoopRef;
typedef const struct __CFString *CFStringRef;
typedef const struct __CFURL *CFURLRef;
typedef struct { CFIndex location, length; } CFRange;
typedef struct { CFIndex version; } CFArrayCallBacks, CFDictionaryKeyCallBacks, CFDictionaryValueCallBacks;
typedef enum { kCFCompareLessThan = -1, kCFCompareEqualTo, kCFCompareGreaterThan } CFComparisonResult;
typedef enum { kCFNumberSInt32Type, kCFNumberIntType, kCFNumberLongType } CFNumberType;
typedef enum { kCFStringEncodingASCII, kCFStringEncodingUTF8 } CFStringEncoding;

#define CFSTR(text) ((CFStringRef)__builtin___CFStringMakeConstantString(text))
#define CFRangeMake(location, length) ((CFRange){location, length})

extern const CFAllocatorRef kCFAllocatorDefault, kCFAllocatorNull;
extern const CFArrayCallBacks kCFTypeArrayCallBacks;
extern const CFDictionaryKeyCallBacks kCFTypeDictionaryKeyCallBacks;
extern const CFDictionaryValueCallBacks kCFTypeDictionaryValueCallBacks;
extern const CFStringRef kCFRunLoopDefaultMode;

CFTypeID CFGetTypeID(CFTypeRef);
void CFRelease(CFTypeRef);
void CFArrayAppendValue(CFMutableArrayRef, const void *);
CFMutableArrayRef CFArrayCreateMutable(CFAllocatorRef, CFIndex, const CFArrayCallBacks *);
CFIndex CFArrayGetCount(CFArrayRef);
const void *CFArrayGetValueAtIndex(CFArrayRef, CFIndex);
void CFArraySortValues(CFMutableArrayRef, CFRange, CFComparisonResult (*)(const void *, const void *, void *), void *);
CFURLRef CFBundleCopyPrivateFrameworksURL(CFBundleRef);
CFURLRef CFBundleCopyResourcesDirectoryURL(CFBundleRef);
CFBundleRef CFBundleGetBundleWithIdentifier(CFStringRef);
void *CFBundleGetDataPointerForName(CFBundleRef, CFStringRef);
void *CFBundleGetFunctionPointerForName(CFBundleRef, CFStringRef);
CFBundleRef CFBundleGetMainBundle(void);
void CFDataGetBytes(CFDataRef, CFRange, UInt8 *);
CFIndex CFDataGetLength(CFDataRef);
CFMutableDictionaryRef CFDictionaryCreateMutable(CFAllocatorRef, CFIndex, const CFDictionaryKeyCallBacks *, const CFDictionaryValueCallBacks *);
const void *CFDictionaryGetValue(CFDictionaryRef, const void *);
Boolean CFDictionaryGetValueIfPresent(CFDictionaryRef, const void *, const void **);
void CFDictionarySetValue(CFMutableDictionaryRef, const void *, const void *);
CFNumberRef CFNumberCreate(CFAllocatorRef, CFNumberType, const void *);
Boolean CFNumberGetValue(CFNumberRef, CFNumberType, void *);
CFRunLoopRef CFRunLoopGetMain(void);
SInt32 CFRunLoopRunInMode(CFStringRef, double, Boolean);
CFComparisonResult CFStringCompare(CFStringRef, CFStringRef, unsigned long);
CFStringRef CFStringCreateWithCString(CFAllocatorRef, const char *, CFStringEncoding);
CFStringRef CFStringCreateWithCharactersNoCopy(CFAllocatorRef, const UniChar *, CFIndex, CFAllocatorRef);
Boolean CFStringGetCString(CFStringRef, char *, CFIndex, CFStringEncoding);
CFIndex CFStringGetLength(CFStringRef);
CFIndex CFStringGetMaximumSizeForEncoding(CFIndex, CFStringEncoding);
CFStringRef CFURLCopyLastPathComponent(CFURLRef);
CFURLRef CFURLCreateCopyAppendingPathComponent(CFAllocatorRef, CFURLRef, CFStringRef, Boolean);
Boolean CFURLGetFileSystemRepresentation(CFURLRef, Boolean, UInt8 *, CFIndex);
