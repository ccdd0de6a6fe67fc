// Swift imports a pointer to a bridged struct as a CF class, as it does Apple's. For type-checking only.
typedef const struct __attribute__((objc_bridge(id))) __AXUIElement *AXUIElementRef;
typedef const struct __attribute__((objc_bridge(id))) __AXValue *AXValueRef;
typedef struct __attribute__((objc_bridge(id))) __AXObserver *AXObserverRef;
typedef const struct __attribute__((objc_bridge(id))) __CFName *CFNameRef;
