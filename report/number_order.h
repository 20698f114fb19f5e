/* The order of two numbers, as a comparison function returns it. */
#ifndef REPORT_NUMBER_ORDER_H
#define REPORT_NUMBER_ORDER_H

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
