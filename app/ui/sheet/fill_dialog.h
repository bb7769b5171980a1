#pragma once

class Editor;
class SheetView;

// Returns at once; the dialog fills the sheet's selection when accepted.
void askToFill(Editor &editor, SheetView &sheet, bool isSeries);
