/* The few calls of Tcl 8.6 that the plug-in makes. They are bound when openMSX loads it, so goldframe builds
   without Tcl. An openMSX that does not export them cannot load it, and goes without. */
#pragma once

typedef struct Tcl_Interp Tcl_Interp;
typedef struct Tcl_Obj Tcl_Obj;
typedef int Tcl_ObjCmdProc(void *user, Tcl_Interp *tcl, int count, Tcl_Obj *const words[]);

enum { TCL_OK, TCL_ERROR };
enum { TCL_GLOBAL_ONLY = 1, TCL_APPEND_VALUE = 4 };

void *Tcl_CreateObjCommand(Tcl_Interp *tcl, const char *name, Tcl_ObjCmdProc *command, void *user,
                           void (*on_delete)(void *user));
int Tcl_EvalObjv(Tcl_Interp *tcl, int count, Tcl_Obj *const words[], int flags);
Tcl_Obj *Tcl_GetObjResult(Tcl_Interp *tcl);
void Tcl_SetObjResult(Tcl_Interp *tcl, Tcl_Obj *result);
Tcl_Obj *Tcl_ObjGetVar2(Tcl_Interp *tcl, Tcl_Obj *name, Tcl_Obj *element, int flags);
Tcl_Obj *Tcl_ObjSetVar2(Tcl_Interp *tcl, Tcl_Obj *name, Tcl_Obj *element, Tcl_Obj *value, int flags);

Tcl_Obj *Tcl_NewIntObj(int value);
Tcl_Obj *Tcl_NewStringObj(const char *text, int length);
Tcl_Obj *Tcl_NewByteArrayObj(const unsigned char *bytes, int length);
void Tcl_DbIncrRefCount(Tcl_Obj *object, const char *file, int line);
void Tcl_DbDecrRefCount(Tcl_Obj *object, const char *file, int line);

int Tcl_GetIntFromObj(Tcl_Interp *tcl, Tcl_Obj *object, int *value);
int Tcl_GetDoubleFromObj(Tcl_Interp *tcl, Tcl_Obj *object, double *value);
char *Tcl_GetString(Tcl_Obj *object);
unsigned char *Tcl_GetByteArrayFromObj(Tcl_Obj *object, int *length);
int Tcl_ListObjGetElements(Tcl_Interp *tcl, Tcl_Obj *list, int *count, Tcl_Obj ***elements);
