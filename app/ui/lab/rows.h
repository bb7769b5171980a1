// The lab's findings, as the rows of a RowList.
#pragma once

#include "ui/lab/row_list.h"

using Rows = std::vector<RowList::Row>;

QString sidesText(int32_t x, int32_t y, int32_t z); // "256", "32×8", "8×8×4"
// A defect's sentence, without the file and the line that it begins with.
QString faultOf(const ga_defect &defect);

Rows launchRows(const ga_launch_time *launches, size_t count, const QPalette &palette);
Rows defectRows(const ga_examination &examination); // each key is a line of the source
Rows stressRows(const ga_trials &stress);
Rows rankingRows(const ga_trials &tuning); // each key is a trial's index
