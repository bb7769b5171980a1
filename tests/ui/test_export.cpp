#include "driver.h"
#include "suites.h"

class ExportTests : public QObject
{
    Q_OBJECT
};

std::unique_ptr<QObject> exportTests()
{
    return std::make_unique<ExportTests>();
}

#include "test_export.moc"
