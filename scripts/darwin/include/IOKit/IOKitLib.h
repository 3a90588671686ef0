// What go-m1cpu, gopsutil, GLFW and Fyne name of IOKit. Its other headers all lead here.
#pragma once
#include <CoreFoundation/CoreFoundation.h>
#include <mach/mach.h>

typedef mach_port_t io_object_t, io_connect_t, io_iterator_t, io_service_t;
typedef kern_return_t IOReturn;
typedef uint32_t IOByteCount, IOOptionBits, IOPMAssertionID;
enum { kIOReturnSuccess, kIOReturnError };
extern const mach_port_t kIOMainPortDefault, kIOMasterPortDefault;

kern_return_t IOConnectCallStructMethod(io_connect_t, uint32_t, const void *, size_t, void *, size_t *);
io_object_t IOIteratorNext(io_iterator_t);
kern_return_t IOObjectGetClass(io_object_t, char *);
kern_return_t IOObjectRelease(io_object_t);
CFTypeRef IORegistryEntryCreateCFProperty(io_object_t, CFStringRef, CFAllocatorRef, IOOptionBits);
kern_return_t IORegistryEntryGetName(io_object_t, char *);
kern_return_t IOServiceClose(io_connect_t);
io_service_t IOServiceGetMatchingService(mach_port_t, CFDictionaryRef);
kern_return_t IOServiceGetMatchingServices(mach_port_t, CFDictionaryRef, io_iterator_t *);
CFMutableDictionaryRef IOServiceMatching(const char *);
kern_return_t IOServiceOpen(io_service_t, task_port_t, uint32_t, io_connect_t *);

// Displays and power.
#define kDisplayProductID "DisplayProductID"
#define kDisplayProductName "DisplayProductName"
#define kDisplayVendorID "DisplayVendorID"
#define kIOPMAssertionTypeNoDisplaySleep CFSTR("NoDisplaySleepAssertion")
enum { kDisplayModeValidFlag, kDisplayModeSafeFlag, kDisplayModeInterlacedFlag, kDisplayModeStretchedFlag };
enum { kIODisplayOnlyPreferredName, kIOPMAssertionLevelOn };
CFDictionaryRef IODisplayCreateInfoDictionary(io_service_t, IOOptionBits);
IOReturn IOPMAssertionCreateWithName(CFStringRef, uint32_t, CFStringRef, IOPMAssertionID *);
IOReturn IOPMAssertionRelease(IOPMAssertionID);

// Joysticks.
#define kIOHIDDeviceUsageKey "DeviceUsage"
#define kIOHIDDeviceUsagePageKey "DeviceUsagePage"
#define kIOHIDProductIDKey "ProductID"
#define kIOHIDProductKey "Product"
#define kIOHIDVendorIDKey "VendorID"
#define kIOHIDVersionNumberKey "VersionNumber"
typedef struct __IOHIDDevice *IOHIDDeviceRef;
typedef struct __IOHIDElement *IOHIDElementRef;
typedef struct __IOHIDManager *IOHIDManagerRef;
typedef struct __IOHIDValue *IOHIDValueRef;
typedef void (*IOHIDDeviceCallback)(void *, IOReturn, void *, IOHIDDeviceRef);
typedef enum { kIOHIDElementTypeInput_Misc, kIOHIDElementTypeInput_Button, kIOHIDElementTypeInput_Axis } IOHIDElementType;
enum { kIOHIDOptionsTypeNone, kHIDPage_Button, kHIDPage_Consumer, kHIDPage_GenericDesktop, kHIDPage_Simulation };
enum {
  kHIDUsage_GD_DPadDown, kHIDUsage_GD_DPadLeft, kHIDUsage_GD_DPadRight, kHIDUsage_GD_DPadUp, kHIDUsage_GD_Dial, kHIDUsage_GD_GamePad,
  kHIDUsage_GD_Hatswitch, kHIDUsage_GD_Joystick, kHIDUsage_GD_MultiAxisController, kHIDUsage_GD_Rx, kHIDUsage_GD_Ry, kHIDUsage_GD_Rz,
  kHIDUsage_GD_Select, kHIDUsage_GD_Slider, kHIDUsage_GD_Start, kHIDUsage_GD_SystemMainMenu, kHIDUsage_GD_Wheel, kHIDUsage_GD_X,
  kHIDUsage_GD_Y, kHIDUsage_GD_Z, kHIDUsage_Sim_Accelerator, kHIDUsage_Sim_Brake, kHIDUsage_Sim_Rudder, kHIDUsage_Sim_Steering,
  kHIDUsage_Sim_Throttle,
};
CFArrayRef IOHIDDeviceCopyMatchingElements(IOHIDDeviceRef, CFDictionaryRef, IOOptionBits);
CFTypeRef IOHIDDeviceGetProperty(IOHIDDeviceRef, CFStringRef);
IOReturn IOHIDDeviceGetValue(IOHIDDeviceRef, IOHIDElementRef, IOHIDValueRef *);
CFIndex IOHIDElementGetLogicalMax(IOHIDElementRef);
CFIndex IOHIDElementGetLogicalMin(IOHIDElementRef);
IOHIDElementType IOHIDElementGetType(IOHIDElementRef);
CFTypeID IOHIDElementGetTypeID(void);
uint32_t IOHIDElementGetUsage(IOHIDElementRef);
uint32_t IOHIDElementGetUsagePage(IOHIDElementRef);
IOHIDManagerRef IOHIDManagerCreate(CFAllocatorRef, IOOptionBits);
IOReturn IOHIDManagerOpen(IOHIDManagerRef, IOOptionBits);
void IOHIDManagerRegisterDeviceMatchingCallback(IOHIDManagerRef, IOHIDDeviceCallback, void *);
void IOHIDManagerRegisterDeviceRemovalCallback(IOHIDManagerRef, IOHIDDeviceCallback, void *);
void IOHIDManagerScheduleWithRunLoop(IOHIDManagerRef, CFRunLoopRef, CFStringRef);
void IOHIDManagerSetDeviceMatchingMultiple(IOHIDManagerRef, CFArrayRef);
CFIndex IOHIDValueGetIntegerValue(IOHIDValueRef);
