/* The text for a bug report, which lies in a finding's case directory. */
#ifndef HLO_JUDGE_CASE_REPORT_FILE_H
#define HLO_JUDGE_CASE_REPORT_FILE_H

#define HLO_REPORT_FILE "report.txt"
/* Tells it from a user's file of that name. */
#define HLO_REPORT_OPENING "hloref found "

#endif
