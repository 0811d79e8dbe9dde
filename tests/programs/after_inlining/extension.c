// A Python extension whose one function calls `work`.
#include <Python.h>

#include "work.h"

static PyObject *run(PyObject *module, PyObject *arguments) {
    (void)module, (void)arguments;
    return PyLong_FromLong(work());
}

static PyMethodDef methods[] = {{"run", run, METH_NOARGS, NULL}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "extension",
                                 .m_methods = methods};

PyMODINIT_FUNC PyInit_extension(void) {
    return PyModule_Create(&definition);
}
