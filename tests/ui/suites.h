#pragma once

#include <QObject>

#include <map>
#include <memory>

using SuiteMaker = std::unique_ptr<QObject> (*)();

inline std::map<QString, SuiteMaker> &allSuites()
{
    static std::map<QString, SuiteMaker> suites;
    return suites;
}

// A constant that is initialised with this puts the suite into test-ui.
template <typename Suite>
bool registerSuite() noexcept
{
    allSuites()[Suite::staticMetaObject.className()] = []() -> std::unique_ptr<QObject> {
        return std::make_unique<Suite>();
    };
    return true;
}
