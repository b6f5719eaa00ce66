// refused at 0: has no main
