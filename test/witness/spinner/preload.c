// Loaded into a stock app by LD_PRELOAD. When the file $WITNESS_ORDERS/PID appears, it runs that file as Python on
// the app's main loop, where GTK's and Qt's bindings can reach the app's own widgets, and then deletes it. Until
// then it only looks for the file. Everything is looked up by name, so that it needs no headers and fits any version.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CALL(library, type, name) ((type(*)())dlsym(library, name))

static void run_python(FILE *file, const char *path) {
  // An app that is itself written in Python has an interpreter already.
  void *python = dlsym(RTLD_DEFAULT, "Py_Initialize") ? dlopen(NULL, RTLD_NOW)
                                                      : dlopen(getenv("WITNESS_PYTHON"), RTLD_NOW | RTLD_GLOBAL);
  if (!python) {
    fprintf(stderr, "%s\n", dlerror());
    return;
  }
  if (!CALL(python, int, "Py_IsInitialized")()) {
    CALL(python, void, "Py_InitializeEx")(0);
    CALL(python, void *, "PyEval_SaveThread")();
  }
  int lock = CALL(python, int, "PyGILState_Ensure")();
  CALL(python, int, "PyRun_SimpleFile")(file, path);
  CALL(python, void, "PyGILState_Release")(lock);
}

static int take_orders(void *unused) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%d", getenv("WITNESS_ORDERS"), getpid());
  FILE *file = fopen(path, "r");
  if (file) {
    run_python(file, path);
    fclose(file);
    unlink(path);
  }
  return 1;
}

// GTK and Qt both run GLib's main loop. It is loaded here, since an app in Python has not loaded it yet.
__attribute__((constructor)) static void start(void) {
  void *glib = dlopen("libglib-2.0.so.0", RTLD_NOW);
  if (glib) CALL(glib, unsigned, "g_timeout_add")(50, take_orders, NULL);
}
