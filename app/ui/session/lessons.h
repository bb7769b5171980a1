// The kernels that a user can start from. Each request here has a kernel.
#pragma once

#include "ui/session/run.h"

const ga_lesson &newKernel(); // a small one to be written over; it has no description
RunRequest requestOf(const ga_lesson &lesson);
// The lesson that a kernel began as, or null.
const ga_lesson *lessonOf(const Kernel &kernel);
bool hasLessonsSource(const Kernel &kernel);
bool isLesson(const RunRequest &request); // with nothing of the user's in it

// Whether both would run the same kernel for the same result, on whatever GPU.
bool runAlike(const RunRequest &first, const RunRequest &second);
