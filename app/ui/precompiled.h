// Compiled once for all of the window's files, which still name what they use.
#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QComboBox>
#include <QDialog>
#include <QFileInfo>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QThread>
#include <QtEvents>

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>
