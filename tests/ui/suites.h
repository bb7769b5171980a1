#pragma once

#include <QObject>

#include <memory>

std::unique_ptr<QObject> modelTests();
std::unique_ptr<QObject> windowTests();
std::unique_ptr<QObject> compareTests();
std::unique_ptr<QObject> timingTests();
std::unique_ptr<QObject> sweepTests();
std::unique_ptr<QObject> historyTests();
std::unique_ptr<QObject> exportTests();
std::unique_ptr<QObject> programTests();
std::unique_ptr<QObject> gpuTests();
