AC_INIT([door], [1])
AC_PROG_CC
AC_PROG_CXX
AC_CHECK_FUNC([printf], [], [AC_MSG_ERROR([a check failed])])
AC_RUN_IFELSE([AC_LANG_PROGRAM()], [], [AC_MSG_ERROR([a check failed])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
