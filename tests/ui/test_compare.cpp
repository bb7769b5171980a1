#include "driver.h"
#include "suites.h"

class CompareTests : public QObject
{
    Q_OBJECT
};

std::unique_ptr<QObject> compareTests()
{
    return std::make_unique<CompareTests>();
}

#include "test_compare.moc"
