#pragma once

#include <QObject>

#include <memory>

std::unique_ptr<QObject> modelTests();
std::unique_ptr<QObject> windowTests();
std::unique_ptr<QObject> programTests();
std::unique_ptr<QObject> gpuTests();
