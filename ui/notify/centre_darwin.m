#import <Foundation/Foundation.h>
#import <UserNotifications/UserNotifications.h>
#include <stdatomic.h>
#include "_cgo_export.h"

@interface PitwallCentreDelegate : NSObject <UNUserNotificationCenterDelegate>
@end

@implementation PitwallCentreDelegate

- (void)userNotificationCenter:(UNUserNotificationCenter *)centre
       willPresentNotification:(UNNotification *)notification
         withCompletionHandler:(void (^)(UNNotificationPresentationOptions))done {
  done(UNNotificationPresentationOptionBanner | UNNotificationPresentationOptionList);
}

- (void)userNotificationCenter:(UNUserNotificationCenter *)centre
    didReceiveNotificationResponse:(UNNotificationResponse *)response
             withCompletionHandler:(void (^)(void))done {
  NSString *action = response.actionIdentifier;
  if (![action isEqualToString:UNNotificationDismissActionIdentifier]) {
    int button = [action isEqualToString:UNNotificationDefaultActionIdentifier] ? -1 : action.intValue;
    centreClicked((char *)response.notification.request.identifier.UTF8String, button);
  }
  done();
}

@end

// The centre holds its delegate weakly.
static PitwallCentreDelegate *delegate;
// Buttons belong to a category, so there is one for each set of labels, the newest last.
static NSMutableArray<UNNotificationCategory *> *categories;
static const NSUInteger mostCategories = 64;
// requestFailed is set when the request for permission ended in an error, and not in the user's answer.
static atomic_bool requestFailed;

static NSString *text(const char *utf8) { return [NSString stringWithUTF8String:utf8] ?: @""; }

static void waitFor(dispatch_semaphore_t answer) {
  dispatch_semaphore_wait(answer, dispatch_time(DISPATCH_TIME_NOW, 3 * NSEC_PER_SEC));
}

bool centreOpen(void) {
  @autoreleasepool {
    // Outside a bundle, asking for the centre raises an exception, inside a dispatch_once where none can be caught.
    NSBundle *bundle = NSBundle.mainBundle;
    if (bundle.bundleIdentifier == nil || ![bundle.bundlePath hasSuffix:@".app"]) {
      return false;
    }
    delegate = [PitwallCentreDelegate new];
    categories = [NSMutableArray new];
    UNUserNotificationCenter *centre = UNUserNotificationCenter.currentNotificationCenter;
    centre.delegate = delegate;
    [centre requestAuthorizationWithOptions:UNAuthorizationOptionAlert
                          completionHandler:^(BOOL granted, NSError *error) {
                            requestFailed = error != nil;
                            if (granted) {
                              centreGranted();
                            }
                          }];
    return true;
  }
}

// The user can change the answer at any time, so it is asked for afresh.
int centrePermission(void) {
  @autoreleasepool {
    __block int answered = centreUnanswered;
    dispatch_semaphore_t answer = dispatch_semaphore_create(0);
    [UNUserNotificationCenter.currentNotificationCenter
        getNotificationSettingsWithCompletionHandler:^(UNNotificationSettings *settings) {
          switch (settings.authorizationStatus) {
          case UNAuthorizationStatusNotDetermined:
            answered = requestFailed ? centreRefused : centreUndecided;
            break;
          case UNAuthorizationStatusDenied:
            answered = requestFailed ? centreRefused : centreSwitchedOff;
            break;
          default:
            answered = centreAllowed;
          }
          dispatch_semaphore_signal(answer);
        }];
    waitFor(answer);
    return answered;
  }
}

static void offer(UNUserNotificationCenter *centre, NSString *buttons) {
  if ([[categories valueForKey:@"identifier"] containsObject:buttons]) {
    return;
  }
  NSMutableArray<UNNotificationAction *> *actions = [NSMutableArray new];
  for (NSString *label in [buttons componentsSeparatedByString:@"\n"]) {
    [actions addObject:[UNNotificationAction actionWithIdentifier:@(actions.count).stringValue
                                                            title:label
                                                          options:UNNotificationActionOptionNone]];
  }
  if (categories.count == mostCategories) {
    [categories removeObjectAtIndex:0];
  }
  [categories addObject:[UNNotificationCategory categoryWithIdentifier:buttons
                                                               actions:actions
                                                     intentIdentifiers:@[]
                                                               options:UNNotificationCategoryOptionNone]];
  [centre setNotificationCategories:[NSSet setWithArray:categories]];
  // Setting them is asynchronous. Reading them back waits for it.
  dispatch_semaphore_t answer = dispatch_semaphore_create(0);
  [centre getNotificationCategoriesWithCompletionHandler:^(NSSet<UNNotificationCategory *> *known) {
    dispatch_semaphore_signal(answer);
  }];
  waitFor(answer);
}

bool centreShow(const char *name, const char *title, const char *body, const char *buttons) {
  @autoreleasepool {
    UNUserNotificationCenter *centre = UNUserNotificationCenter.currentNotificationCenter;
    UNMutableNotificationContent *content = [UNMutableNotificationContent new];
    content.title = text(title);
    content.body = text(body);
    if (buttons[0] != '\0') {
      content.categoryIdentifier = text(buttons);
      offer(centre, content.categoryIdentifier);
    }
    __block bool shown = false;
    dispatch_semaphore_t answer = dispatch_semaphore_create(0);
    [centre addNotificationRequest:[UNNotificationRequest requestWithIdentifier:text(name) content:content trigger:nil]
             withCompletionHandler:^(NSError *error) {
               shown = error == nil;
               dispatch_semaphore_signal(answer);
             }];
    waitFor(answer);
    return shown;
  }
}

bool centreShowing(const char *name) {
  @autoreleasepool {
    NSString *wanted = text(name);
    __block bool showing = false;
    dispatch_semaphore_t answer = dispatch_semaphore_create(0);
    [UNUserNotificationCenter.currentNotificationCenter
        getDeliveredNotificationsWithCompletionHandler:^(NSArray<UNNotification *> *delivered) {
          for (UNNotification *one in delivered) {
            showing = showing || [one.request.identifier isEqualToString:wanted];
          }
          dispatch_semaphore_signal(answer);
        }];
    waitFor(answer);
    return showing;
  }
}

void centreWithdraw(const char *name) {
  @autoreleasepool {
    [UNUserNotificationCenter.currentNotificationCenter removeDeliveredNotificationsWithIdentifiers:@[ text(name) ]];
  }
}
